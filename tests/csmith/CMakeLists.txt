add_python_test(csmith/quick main.py --count 20 --each 1 --jobs 1)
