/* Turns the records in a thread's log into events, or into the steps of a call. The log has two
 * halves, so that the thread can fill one while we read the other. */
#ifndef RECORDER_LOG_H
#define RECORDER_LOG_H

#include "guest.h"

/* Offsets in the context. */
typedef struct {
    uint64_t start, end;
} Records;

void log_open(Guest *guest);
/* All that follow need the guest to be waiting, gone or released, except log_write(). */
bool log_is_full(const Guest *guest);
/* Gives the guest the other half. The records must be written before this is called again. */
Records log_take(Guest *guest);
void log_write(Guest *guest, Records records);
/* Writes all that the log holds. */
void log_drain(Guest *guest);

/* These come after all that the log holds. */
void log_mark(Guest *guest, Mark mark);
void log_block(Guest *guest, Block *block, const uint8_t *record);
void log_end(Guest *guest);

#endif
