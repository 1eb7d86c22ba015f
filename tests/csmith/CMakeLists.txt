add_python_test(csmith/quick main.py --count 20 --each 1 --jobs 1)
add_python_test(csmith/pointers main.py --pointers --count 12 --each 1 --jobs 1)
