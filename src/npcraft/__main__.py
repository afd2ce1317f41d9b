from npcraft.cli import main

main()
