# Our driver, against an MVSim that is already installed. with_mvsim.py runs this.
cmake_minimum_required(VERSION 3.16)
project(driver C CXX)
find_package(mvsim-simulator REQUIRED)
add_library(driver MODULE driver.cpp)
target_link_libraries(driver mvsim::mvsim-simulator)
