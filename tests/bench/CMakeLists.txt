add_subdirectory(replication)

# Built with the tests, and run by hand: see docs/monitoring.md.
add_executable(window_bench WindowBench.cpp)
set_target_properties(window_bench PROPERTIES AUTOMOC OFF)
target_link_libraries(window_bench PRIVATE redoweave_ui)

add_executable(forecast_bench ForecastBench.cpp)
set_target_properties(forecast_bench PROPERTIES AUTOMOC OFF)
target_link_libraries(forecast_bench PRIVATE redoweave_engine)
