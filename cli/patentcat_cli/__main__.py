from patentcat_cli.main import main

raise SystemExit(main())
