add_python_test(bench/run -m unittest test_run)
