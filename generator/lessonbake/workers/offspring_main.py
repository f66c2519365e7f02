"""What a spawned process imports in place of the program, whose hidden code is thus in no file that it could quote."""

if __name__ == "__mp_main__":
    __import__("importlib").import_module("lessonbake.workers.offspring").import_program(globals())
