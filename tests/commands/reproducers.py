from harness import main
main(globals())
