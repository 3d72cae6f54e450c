from farpane.cli import main

main(prog_name="farpane")
