from spirv_ls.cli.main import main

main()
