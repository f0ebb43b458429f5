# A project of its own, for those who have heFFTe installed with its CUDA back end.
cmake_minimum_required(VERSION 3.21)
project(round_trip LANGUAGES CXX)

find_package(Heffte REQUIRED CUDA)
add_executable(round_trip round_trip.cpp)
target_link_libraries(round_trip PRIVATE Heffte::Heffte)
