/* PTX text as tokens. Every mistake ends the parse, with the line. */
#ifndef SEAM_PTX_LEXER_H
#define SEAM_PTX_LEXER_H

#include "emulator/ptx/parse/words.h"

typedef enum token_kind {
    TOKEN_END,
    TOKEN_NAME,      /* also an opcode with its modifiers, and %tid.x */
    TOKEN_DIRECTIVE, /* starts with a dot */
    TOKEN_NUMBER,
    TOKEN_STRING, /* its text has no quotes */
    TOKEN_SIGN,   /* one character of punctuation */
} token_kind;

typedef struct lexer {
    const char *file, *source; /* `source` ends with a zero byte */
    size_t start, end;         /* of the current token */
    token_kind kind;
    GString *text;
    escape way_out;
} lexer;

/* An integer, or a float that is written in decimal or as bits. */
typedef struct literal {
    uint64_t bits;
    type_name type; /* s64, f32 or f64 */
} literal;

void lexer_init(lexer *tokens, const char *file, const char *source, GError **error);
void lexer_clear(lexer *tokens);

/* Makes the token at or after `position` the current one. */
void lexer_seek(lexer *tokens, size_t position);
void lexer_next(lexer *tokens);

bool lexer_is(const lexer *tokens, const char *text);
bool lexer_accept(lexer *tokens, const char *text);
void lexer_expect(lexer *tokens, const char *text);

/* The current token, which must be a name, copied into `strings`. */
const char *lexer_name(lexer *tokens, GStringChunk *strings);

/* These take a leading minus sign, and sums of integers. */
literal lexer_literal(lexer *tokens);
int64_t lexer_integer(lexer *tokens, int64_t least, int64_t most);

/* The bits that a literal has as a value of `type`. */
uint64_t literal_as(literal value, type_name type);

/* Passes the current "{" and everything up to its "}", without making tokens. */
void lexer_skip_braces(lexer *tokens);

G_GNUC_NORETURN void lexer_fail(lexer *tokens, const char *format, ...) G_GNUC_PRINTF(2, 3);
G_GNUC_NORETURN void lexer_fail_expecting(lexer *tokens, const char *wanted);

size_t line_number_at(const char *source, size_t position);

#endif
