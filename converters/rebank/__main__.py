from rebank.cli import main

main(prog_name="rebank")
