add_python_test(bench/run -m unittest test_run)
add_python_test(bench/compare_tuned -m unittest test_compare_tuned)
