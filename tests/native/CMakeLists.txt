add_python_test(native/language -m unittest test_language.WithClang)
add_python_test(native/gcc -m unittest test_language.WithGcc)
add_python_test(native/reports -m unittest test_reports.Reports)
add_python_test(native/settings -m unittest test_reports.Settings)
