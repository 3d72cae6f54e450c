from farpane.cli import main

if __name__ == "__main__":  # anyio's worker processes import this file again
    main(prog_name="farpane")
