// The part of Term.h that compares times. SQLite compares their texts, so its result depends on how they are spelt.
#include "engine/backends/postgres/cutover/Term.h"
#include "engine/base/Lists.h"
#include "engine/model/TimeText.h"

#include <map>

namespace redoweave::postgres {
namespace {

ColumnContents contentsOf(const Term& term) {
    ColumnContents contents;
    if (term.constant) {
        contents.add(Value::ofText(*term.constant));
    } else if (term.contents) {
        contents = term.contents();
    } else if (term.sort != Term::Sort::Null) {
        contents.blobs = true;
    }
    return contents;
}

bool sortsAsTimes(const ColumnContents& contents) {
    return (!contents.texts && !contents.blobs) || contents.picture();
}

/// Whether each of the `shorter` texts is the start of what `longer` would have for the same time. It then sorts
/// before that, and after all earlier times. A date does so beside any time in UTC that is longer or `mayEqual`.
bool begins(const ColumnContents& shorter, const ColumnContents& longer, bool mayEqual) {
    if (!shorter.picture() || longer.numbers || longer.blobs) {
        return false;
    }
    if (const std::optional<std::string> picture = longer.picture()) {
        return std::ranges::all_of(shorter.times, [&](const std::string& time) {
            const std::string whole = pictured(parseMoment(time).value_or(Moment()), *picture);
            return whole.starts_with(time) && (mayEqual || whole != time) &&
                   std::ranges::count(whole, ':') == std::ranges::count(*picture, ':');
        });
    }
    const std::string& date = *shorter.times.begin();
    return shorter.times.size() == 1 && date.find(':') == std::string::npos &&
           std::ranges::all_of(longer.times, [&](const std::string& time) {
               const std::optional<Moment> moment = parseMoment(time);
               return moment && moment->zone.value_or(0) == 0 && time.starts_with(date) && (mayEqual || time != date);
           });
}

} // namespace

Term::Contents contentsOf(const std::vector<Term>& terms) {
    ColumnContents known;
    std::vector<Term::Contents> unread;
    for (const Term& term : terms) {
        term.contents && !term.constant ? unread.push_back(term.contents) : known.add(contentsOf(term));
    }
    return [known, unread] {
        ColumnContents all = known;
        for (const Term::Contents& read : unread) {
            all.add(read());
        }
        return all;
    };
}

void requireOneSpelling(const Term& term) {
    if (term.isTime() && !sortsAsTimes(contentsOf(term))) {
        refuseToTranslate(labelOf(term));
    }
}

std::string operationOnTimes(const Term& left, const std::string& operation, const Term& right) {
    ColumnContents one = contentsOf(left);
    ColumnContents other = contentsOf(right);
    const auto isEmpty = [](const ColumnContents& each) { return !each.numbers && !each.texts && !each.blobs; };
    // Beside a date, all that matters of a column with no value yet is whether it has a time of day.
    const auto isDate = [&](const Term& term, const ColumnContents& contents) {
        return term.sort == Term::Sort::Date || (!isEmpty(contents) && contents.picture() == "YYYY-MM-DD");
    };
    for (const bool beside = isDate(left, one) || isDate(right, other);
         auto [term, contents] : {std::pair(&left, &one), {&right, &other}}) {
        if (beside && term->isTime() && isEmpty(*contents)) {
            contents->add(Value::ofText(term->sort == Term::Sort::Date ? "2001-01-01" : "2001-01-01 00:00:00"));
        }
    }
    ColumnContents both = one;
    both.add(other);
    if (isEmpty(one) || isEmpty(other) || sortsAsTimes(both)) {
        return operation;
    }
    // At the same time, the longer text is the greater.
    if (((operation == ">=" || operation == "<") && begins(other, one, true)) ||
        ((operation == "<=" || operation == ">") && begins(one, other, true))) {
        return operation;
    }
    static const std::map<std::string, std::string> whereLeftIsLonger{{"<=", "<"}, {">", ">="}};
    static const std::map<std::string, std::string> whereRightIsLonger{{"<", "<="}, {">=", ">"}};
    const std::string shifted = begins(other, one, false)   ? entryOrDefault(whereLeftIsLonger, operation)
                                : begins(one, other, false) ? entryOrDefault(whereRightIsLonger, operation)
                                                            : "";
    if (shifted.empty()) {
        refuseToTranslate(labelOf(left) + " " + operation + " " + labelOf(right));
    }
    return shifted;
}

} // namespace redoweave::postgres
