from webadmin.cli import main

main()
