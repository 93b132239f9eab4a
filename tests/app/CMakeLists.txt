redoweave_tests(app_tests ${CMAKE_CURRENT_SOURCE_DIR} redoweave_demo redoweave_engine)
add_dependencies(app_tests redoweave-cli)
# A path compiled in would keep ccache from sharing these tests between checkouts.
set_property(TEST LayeringTest ExamplesTest FortyShopsTest StoredStateTest DjangoTest EnrollTest
             APPEND PROPERTY ENVIRONMENT REDOWEAVE_SOURCE=${PROJECT_SOURCE_DIR})

# Preloaded into the program under test, ahead of any sanitizer's runtime.
add_library(faulty_disk MODULE ../faults/FaultyDisk.cpp)
set_target_properties(faulty_disk PROPERTIES AUTOMOC OFF COMPILE_OPTIONS "" LINK_OPTIONS ""
                                             LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
add_dependencies(app_tests faulty_disk)

add_library(sample_extension MODULE ../faults/SampleExtension.cpp)
set_target_properties(sample_extension PROPERTIES AUTOMOC OFF LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
add_dependencies(app_tests sample_extension)
