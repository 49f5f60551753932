# Shortens the build of an interface package. CMake reads this straight after the package's project().

# Parsing the headers is most of the compiling, so each library is compiled as one file.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# The type descriptions reuse the names of their static variables, so they stay apart.
function(vrobot_keep_descriptions_apart)
  get_target_property(sources ${PROJECT_NAME}__rosidl_generator_c SOURCES)
  list(FILTER sources INCLUDE REGEX "__description\\.c$")
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
cmake_language(DEFER CALL vrobot_keep_descriptions_apart)

# rclpy uses the C type supports alone.
if(VROBOT_PYTHON_ONLY)
  find_package(ament_cmake REQUIRED)
  find_package(rosidl_default_generators REQUIRED)
  list(FILTER AMENT_EXTENSIONS_rosidl_generate_idl_interfaces EXCLUDE REGEX "^[a-z_]+_cpp:")
endif()
