from lessonbake.cli import main

main()
