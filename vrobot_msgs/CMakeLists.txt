cmake_minimum_required(VERSION 3.21)
project(vrobot_msgs)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(builtin_interfaces REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(std_msgs REQUIRED)

# Parsing the headers is most of the compiling, so each library is compiled as one file.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

file(GLOB interfaces RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS msg/*.msg srv/*.srv)
# Compiled as one file, the C++ type supports need a message before those that hold it.
foreach(held msg/BoardState.msg msg/PortState.msg)
  if(held IN_LIST interfaces)
    list(PREPEND interfaces ${held})
  endif()
endforeach()
list(REMOVE_DUPLICATES interfaces)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES builtin_interfaces geometry_msgs std_msgs)

# The type descriptions reuse the names of their static variables, so they stay apart.
get_target_property(descriptions ${PROJECT_NAME}__rosidl_generator_c SOURCES)
list(FILTER descriptions INCLUDE REGEX "__description\\.c$")
set_source_files_properties(${descriptions} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# ROS wheels export the Python include folders of the machine that built them, and CMake stops at a missing folder.
get_directory_property(imported IMPORTED_TARGETS)
list(FILTER imported INCLUDE REGEX "__rosidl_generator_py$")
foreach(target ${imported})
  get_target_property(folders ${target} INTERFACE_INCLUDE_DIRECTORIES)
  set_property(TARGET ${target} PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
  foreach(folder ${folders})
    if(EXISTS "${folder}")
      set_property(TARGET ${target} APPEND PROPERTY INTERFACE_INCLUDE_DIRECTORIES "${folder}")
    endif()
  endforeach()
endforeach()

ament_export_dependencies(rosidl_default_runtime)
ament_package()
