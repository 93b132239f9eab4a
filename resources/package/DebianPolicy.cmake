# CPack runs this on the installed files before it packs them, for what Debian wants otherwise than `cmake --install`.
set(root ${CPACK_TEMPORARY_DIRECTORY})
set(share ${root}/usr/share)

file(RENAME ${root}/usr/lib ${root}/lib)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)

string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${share}/doc/redoweave/changelog
     "redoweave (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
     "  * Version ${CPACK_PACKAGE_VERSION}. Its history is in the source's commits.\n\n"
     " -- ${CPACK_PACKAGE_CONTACT}  ${date}\n")

file(GLOB pages ${share}/man/man1/*)
execute_process(COMMAND gzip -9n ${pages} ${share}/doc/redoweave/changelog COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND chmod -R u=rwX,go=rX ${root} COMMAND_ERROR_IS_FATAL ANY) # Whatever the umask.
