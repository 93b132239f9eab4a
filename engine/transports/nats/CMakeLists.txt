pkg_check_modules(nats REQUIRED IMPORTED_TARGET GLOBAL libnats)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)
target_link_libraries(redoweave_engine PRIVATE PkgConfig::nats PkgConfig::zstd)
