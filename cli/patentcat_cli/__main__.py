from patentcat_cli.main import command

raise SystemExit(command())
