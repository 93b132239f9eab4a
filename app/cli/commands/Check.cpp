#include "app/cli/Commands.h"
#include "app/cli/Loading.h"
#include "app/cli/output/Output.h"

namespace redoweave::cli {

Exit check(const Arguments& arguments) {
    if (!loadChecked(arguments.file, arguments.site)) {
        return Exit::WrongInput;
    }
    say(arguments.file + ": no errors.");
    return Exit::Done;
}

} // namespace redoweave::cli
