# The C tests, built for another system against an installed spvlower. Each is linked with both libraries.
cmake_minimum_required(VERSION 3.18)
project(cross LANGUAGES C)

find_package(spvlower REQUIRED)

if(MSVC)
  add_compile_options(/W4 /WX)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
else()
  add_compile_options(-Wall -Wextra -Wpedantic -Werror)
endif()
include_directories(SYSTEM ${VULKAN_HEADERS})

foreach(source ${SOURCES})
  get_filename_component(name ${source} NAME_WE)
  foreach(kind static shared)
    add_executable(${name}-${kind} ${source})
    target_link_libraries(${name}-${kind} PRIVATE spvlower::${kind})
  endforeach()
endforeach()

# Another Rust library, on either side of spvlower.
if(NEIGHBOUR)
  add_executable(neighbour-before ../c/neighbour.c)
  target_link_libraries(neighbour-before PRIVATE ${NEIGHBOUR} spvlower::static ${NEIGHBOUR_NEEDS})
  add_executable(neighbour-after ../c/neighbour.c)
  target_link_libraries(neighbour-after PRIVATE spvlower::static ${NEIGHBOUR} ${NEIGHBOUR_NEEDS})
endif()
