from lfsim.scripts.cli import main

main()
