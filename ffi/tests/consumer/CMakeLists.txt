# A project outside the checkout that builds spvlower itself: from SPVLOWER_DIR, or else from the repository SPVLOWER_URL.
cmake_minimum_required(VERSION 3.18)
project(consumer LANGUAGES C CXX)

add_executable(app ../c/api.cpp)
target_compile_features(app PRIVATE cxx_std_17)
target_compile_definitions(app PRIVATE SPVLOWER_IS_SMALL=$<BOOL:${SPVLOWER_SMALL}>)

if(SPVLOWER_DIR)
  add_subdirectory(${SPVLOWER_DIR} spvlower)
else()
  include(FetchContent)
  FetchContent_Declare(spvlower GIT_REPOSITORY ${SPVLOWER_URL} GIT_TAG main)
  FetchContent_MakeAvailable(spvlower)
endif()
target_link_libraries(app PRIVATE spvlower::spvlower)
