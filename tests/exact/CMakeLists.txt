set(files ${PROJECT_SOURCE_DIR}/testdata/exact)
foreach(stem particles sums order rules)
  add_python_test(exact/${stem} same_bits.py ${files}/${stem}.tk)
endforeach()
