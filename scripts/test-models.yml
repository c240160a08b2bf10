# What the tests run on: the defaults, whatever your own config says.
interactive_profiles:
  default: {}
