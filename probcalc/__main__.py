"""`python -m probcalc`"""

from probcalc.cli import main

main()
