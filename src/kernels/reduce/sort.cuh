// A stable merge sort of lines, on items that hold each element's key and number. A thread finds by binary search where
// its part of a merged run starts in the two halves, as in Merge Path (Odeh and others, 2012).
#pragma once

#include "abi/lines.h"
#include "reduce/entry.cuh"

namespace fpa::matrix {

// One line of x.
struct SortedLine {
    const lined &x;
    int64_t start;

    FPA_DEVICE int64_t position(uint64_t number) const { return start + int64_t(number) * x.step; }

    FPA_DEVICE sort_item item(uint64_t number, uint32_t options) const
    {
        return {sort_key(x.place.headers[position(number)], Stored(x.place, position(number)).top_word(), options),
                number};
    }

    FPA_DEVICE bool is_less(sort_item a, sort_item b) const
    {
        if (a.key != b.key || !is_key_of_regular(a.key)) return a.key < b.key;
        const Stored first(x.place, position(a.number));
        const Stored second(x.place, position(b.number));
        for (int i = first.significand.count - 2; i >= 0; i--)
            if (first.significand[i] != second.significand[i])
                return (first.significand[i] < second.significand[i]) == (a.key > 0);
        return false;
    }
};

FPA_DEVICE void sort(const sort_launch &launch)
{
    const uint64_t runs = (launch.length + SORT_RUN - 1) / SORT_RUN;
    const uint64_t thread = uint64_t(ptx::block_index()) * SORT_THREADS + ptx::thread_index();
    const uint64_t line = thread / runs;
    if (line >= launch.lines) return;
    const uint64_t first = (thread - line * runs) * SORT_RUN;
    const int count = int(lesser<uint64_t>(launch.length - first, SORT_RUN));
    const SortedLine x = {launch.x, fpi_offset(&launch.x.starts, &launch.x.starts, line)};
    int64_t *r = static_cast<int64_t *>(launch.r.place.values) + fpi_offset(&launch.r.starts, &launch.r.starts, line);
    const auto put = [&](int k, sort_item item) {
        if (launch.to)
            launch.to[line * launch.length + first + uint64_t(k)] = item;
        else
            r[int64_t(first + uint64_t(k)) * launch.r.step] =
                launch.origin < 0 ? int64_t(item.number) : launch.origin + x.position(item.number);
    };

    if (launch.run == 0) {
        sort_item own[SORT_RUN];
        for (int k = 0; k < count; k++) {
            const sort_item item = x.item(first + uint64_t(k), launch.options);
            int at = k;
            for (; at > 0 && x.is_less(item, own[at - 1]); at--) own[at] = own[at - 1];
            own[at] = item;
        }
        for (int k = 0; k < count; k++) put(k, own[k]);
        return;
    }

    const uint64_t before = first & (2 * launch.run - 1); // of the merged run
    const uint64_t left_count = lesser(launch.run, launch.length - (first - before));
    const uint64_t right_count = lesser(launch.run, launch.length - (first - before) - left_count);
    const sort_item *left = launch.from + line * launch.length + (first - before);
    const sort_item *right = left + left_count;
    uint64_t i = before > right_count ? before - right_count : 0;
    for (uint64_t end = lesser(before, left_count); i < end;) {
        const uint64_t middle = (i + end) / 2;
        if (x.is_less(right[before - 1 - middle], left[middle]))
            end = middle;
        else
            i = middle + 1;
    }
    uint64_t j = before - i;
    for (int k = 0; k < count; k++) {
        const bool takes_right = i == left_count || (j < right_count && x.is_less(right[j], left[i]));
        put(k, takes_right ? right[j++] : left[i++]);
    }
}

} // namespace fpa::matrix
