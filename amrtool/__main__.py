"""Run the command line as `python -m amrtool`."""

from amrtool.cli.main import main

if __name__ == "__main__":
    main()
