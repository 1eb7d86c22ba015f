# The quick set: three programs for each configuration. scripts/campaign runs any number.
foreach(first 1 16 31)
  add_python_test(campaign/from_${first} campaign.py --first-seed ${first} --count 15 --each 1 --jobs 1 --no-shrink)
endforeach()
add_python_test(campaign/machinery -m unittest test_machinery)
