# Shortens the build of an interface package. CMake reads this straight after the package's project().

# rclpy uses the C type supports alone.
if(VROBOT_PYTHON_ONLY)
  find_package(ament_cmake REQUIRED)
  find_package(rosidl_default_generators REQUIRED)
  list(FILTER AMENT_EXTENSIONS_rosidl_generate_idl_interfaces EXCLUDE REGEX "^[a-z_]+_cpp:")
endif()
