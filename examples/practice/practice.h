/* SPDX-License-Identifier: MIT OR GPL-2.0 */
/* The interface of /dev/practice. Each open() gives an empty notebook, with a note to a page. */
#pragma once
#include <linux/ioctl.h>
#include <linux/types.h>

#define PRACTICE_PAGES 128
#define PRACTICE_INDEX_PAGES 40 /* the first ones, which only PRACTICE_LINK fills */
#define PRACTICE_SMALLEST_NOTE 32
#define PRACTICE_LARGEST_NOTE 128
#define PRACTICE_PENS 72
#define PRACTICE_HOUSE_PEN 7
#define PRACTICE_MOST_TABS 16
#define PRACTICE_FIRST_TABS_COUNT 8
#define PRACTICE_LONGEST_PENCIL 190
#define PRACTICE_ANY_LETTER '*'
#define PRACTICE_DIGITS 10     /* in the lock's combination */
#define PRACTICE_SECRET_PAGE 0 /* opening the lock returns its first letter */

#define PRACTICE_TERMINATE 0x1 /* PRACTICE_WRITE: put a NUL after the text */
#define PRACTICE_APPEND 0x2    /* PRACTICE_WRITE: keep what is there */
#define PRACTICE_ELLIPSIS 0x4  /* PRACTICE_READ: end with dots if the text is cut */

struct practice_text {
	__u32 page;
	__u32 flags;
	__u64 length;
	__u64 buffer;
};

struct practice_range {
	__u32 page, start, count;
};

struct practice_layout {
	__u32 page, width, margin;
};

struct practice_value {
	__u32 page, value;
};

struct practice_date {
	__u32 month, day;
};

struct practice_ink {
	__u32 pen, colour;
};

/* An _IO command takes a plain number: a page, unless the comment says otherwise. */
#define PRACTICE_ADD _IO('N', 1) /* takes a size, and returns the page */
#define PRACTICE_REMOVE _IO('N', 2)
#define PRACTICE_WRITE _IOW('N', 3, struct practice_text)
#define PRACTICE_READ _IOW('N', 4, struct practice_text)
#define PRACTICE_ERASE _IOW('N', 5, struct practice_range)
#define PRACTICE_RESIZE _IOW('N', 6, struct practice_value) /* to a size */
#define PRACTICE_SAVE _IO('N', 7)
#define PRACTICE_UNDO _IO('N', 8) /* back to what was saved */
#define PRACTICE_LINES _IOW('N', 9, struct practice_layout)
#define PRACTICE_FULLNESS _IO('N', 10)                     /* in percent */
#define PRACTICE_PIN _IOW('N', 11, struct practice_value)  /* at a rank */
#define PRACTICE_FIND _IO('N', 12)                         /* takes a letter; returns a rank */
#define PRACTICE_LINK _IOW('N', 13, struct practice_value) /* to another page too */
#define PRACTICE_JOIN _IOW('N', 14, struct practice_value) /* with another page's note */
#define PRACTICE_MARK _IO('N', 15)
#define PRACTICE_PEEK _IO('N', 16)   /* takes nothing; returns the marked note's first letter */
#define PRACTICE_PRINT _IO('N', 17)  /* takes nothing; returns a job number */
#define PRACTICE_LABEL _IO('N', 18)  /* takes a label, under which close() shelves the book */
#define PRACTICE_RECALL _IO('N', 19) /* takes a label; returns how many notes that book had */
#define PRACTICE_REMIND _IOW('N', 20, struct practice_date)
#define PRACTICE_VERSION _IO('N', 21) /* takes nothing */
#define PRACTICE_FILL_PEN _IOW('N', 22, struct practice_ink)
#define PRACTICE_DRAIN_PEN _IO('N', 23) /* takes a pen; needs CAP_SYS_ADMIN */
#define PRACTICE_DIAL _IO('N', 24)      /* takes a digit; a wrong one starts the lock over */

/* The desk that the notebook lies on. These take nothing, unless the comment says otherwise. */
#define PRACTICE_STICK _IO('N', 25) /* takes a letter */
#define PRACTICE_UNSTICK _IO('N', 26)
#define PRACTICE_GLANCE _IO('N', 27) /* returns the sticker's letter */
#define PRACTICE_TABS _IO('N', 28)   /* takes how many to make */
#define PRACTICE_TAB _IO('N', 29)    /* takes an index; returns whether it is in use */
#define PRACTICE_FIRST_TABS _IOR('N', 30, __u32[PRACTICE_FIRST_TABS_COUNT])
#define PRACTICE_CLIP _IO('N', 31)    /* takes a letter */
#define PRACTICE_NAME _IO('N', 32)    /* takes whether the desk is tidy */
#define PRACTICE_SHARPEN _IO('N', 33) /* takes the new pencil's length */
#define PRACTICE_BLOT _IO('N', 34)
#define PRACTICE_LAMP _IO('N', 35) /* takes whether it is on */
#define PRACTICE_BRIGHTNESS _IO('N', 36)
#define PRACTICE_UNCLIP _IO('N', 37)
#define PRACTICE_MEASURE _IO('N', 38) /* returns the pencil's length */
