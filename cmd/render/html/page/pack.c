/* Markup that is written compressed, for pack.js to put in its place. */
#include "html.h"

#include <stdlib.h>
#include <zlib.h>

enum { LEVEL = 4 }; /* higher ones take twice as long, for a tenth less */

static void write_base64(const unsigned char *data, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    unsigned bits = 0, count = 0;

    for (size_t i = 0; i < size; i++) {
        bits = (bits << 8 | data[i]) & 0xffff;
        for (count += 8; count >= 6; count -= 6)
            putchar_unlocked(digits[bits >> (count - 6) & 63]);
    }
    if (count)
        putchar_unlocked(digits[bits << (6 - count) & 63]);
}

void html_pack_begin(Pack *pack)
{
    if (!(pack->file = open_memstream(&pack->text, &pack->size)))
        die("out of memory");
    html_divert(pack->file);
}

void html_pack_end(Pack *pack)
{
    html_divert(stdout);
    const int failed = fclose(pack->file);
    uLongf size = compressBound(pack->size);
    OWNED unsigned char *packed = xcalloc(size, 1);

    if (failed || compress2(packed, &size, (const Bytef *)pack->text, pack->size, LEVEL) != Z_OK)
        die("out of memory");
    html("<noscript><p class=caution>The rest of this part needs JavaScript, unless the page is "
         "made with render-html -a.</p></noscript><script type=text/plain class=packed>");
    write_base64(packed, size);
    html("</script>\n");
    free(pack->text);
}
