# CPack runs this on the installed files before it packs them, for what Debian wants otherwise than `cmake --install`.
string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)

function(finish root package)
    set(changelog ${root}/usr/share/doc/${package}/changelog.Debian)
    file(WRITE ${changelog}
         "redoweave (${CPACK_PACKAGE_VERSION}-${CPACK_DEBIAN_PACKAGE_RELEASE}) unstable; urgency=medium\n\n"
         "  * Version ${CPACK_PACKAGE_VERSION}. Its history is in the source's commits.\n\n"
         " -- ${CPACK_PACKAGE_CONTACT}  ${date}\n")
    file(GLOB pages ${root}/usr/share/man/man1/*)
    execute_process(COMMAND gzip -9n ${pages} ${changelog} COMMAND_ERROR_IS_FATAL ANY)
    execute_process(COMMAND chmod -R u=rwX,go=rX ${root} COMMAND_ERROR_IS_FATAL ANY) # Whatever the umask.
endfunction()

set(cli ${CPACK_TEMPORARY_DIRECTORY}/cli)
file(RENAME ${cli}/usr/lib ${cli}/lib)
file(RENAME ${cli}/usr/share/zsh/site-functions ${cli}/usr/share/zsh/vendor-completions)
finish(${cli} redoweave-cli)
if(EXISTS ${CPACK_TEMPORARY_DIRECTORY}/window)
    finish(${CPACK_TEMPORARY_DIRECTORY}/window redoweave)
endif()
