from polaridad.cli import main

main()
