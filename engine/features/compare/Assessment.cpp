#include "engine/features/compare/Assessment.h"

#include <algorithm>

namespace redoweave::comparing {
namespace {

void addNew(std::vector<Notice>& known, const std::vector<Notice>& more) {
    for (const Notice& notice : more) {
        if (std::find(known.begin(), known.end(), notice) == known.end()) {
            known.push_back(notice);
        }
    }
}

} // namespace

void Assessment::add(const Assessment& part) {
    compared = compared || part.compared;
    skipped = skipped || part.skipped;
    provisional = provisional || part.provisional;
    counts += part.counts;
    wrong += part.wrong;
    addNew(faults, part.faults);
    addNew(omissions, part.omissions);
}

} // namespace redoweave::comparing
