// The coin-flip constructions of Theorems 4.1, 4.2 and 4.4, from the random numbers to the mean
// ranking regret of Hedge over orderings. It draws the same coins as de-adversary.
//
//   monte_carlo GAME FACTORS EXPERTS ROUNDS NIGHTS RATE TRIALS
//
// FACTORS is `exp` for the loop of hedge.c, or `table` to look up the two factors of a 0/1 loss.
// The days must be of equal and even length.
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "common.h"

enum { BLOCK = 2048 };

typedef struct { uint64_t s[4]; } Stream;

static uint64_t rotated(uint64_t word, int bits) { return word << bits | word >> (64 - bits); }

// xoshiro256++, by Blackman and Vigna.
static uint64_t next_word(Stream *stream) {
    uint64_t *s = stream->s, word = rotated(s[0] + s[3], 23) + s[0], shifted = s[1] << 17;
    s[2] ^= s[0], s[3] ^= s[1], s[1] ^= s[2], s[0] ^= s[3];
    s[2] ^= shifted, s[3] = rotated(s[3], 45);
    return word;
}

// SplitMix64, as rand expands a seed.
static Stream seeded(uint64_t seed) {
    Stream stream;
    for (int i = 0; i < 4; i++) {
        uint64_t z = seed += 0x9e3779b97f4a7c15;
        z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
        z = (z ^ z >> 27) * 0x94d049bb133111eb;
        stream.s[i] = z ^ z >> 31;
    }
    return stream;
}

typedef enum { TOSS, MIRROR, PAIR } Stretch;

typedef struct {
    int living, use_table;
    double rate, paid;
    // By living expert: its weight, its prior share, and the least loss of an ordering that plays it.
    double *weights, *shares, *best, *today, *row;
} Game;

static void play_round(Game *game) {
    const double *restrict row = game->row, rate = game->rate;
    double *restrict weights = game->weights, *restrict today = game->today;
    double mass = 0, paid = 0;
    for (int i = 0; i < game->living; i++) {
        mass += weights[i];
        paid += weights[i] * row[i];
        today[i] += row[i];
    }
    double scale = 1 / mass;
    game->paid += paid * scale;
    if (game->use_table) {
        const double factors[2] = {1, exp(-rate)};
        for (int i = 0; i < game->living; i++) weights[i] *= scale * factors[(int)row[i]];
    } else {
        for (int i = 0; i < game->living; i++) weights[i] *= scale * exp(-rate * row[i]);
    }
}

// Coins come 64 to a word. A row takes them in whole fours, and each block of rounds starts a new word.
// A pair takes only its two.
static void play(Game *game, Stream *stream, int rounds, Stretch stretch, int winner) {
    int living = game->living, eighths = (living + 7) / 8, bits = 0;
    int block = eighths < BLOCK ? (BLOCK / eighths + 3) / 4 * 4 : 4;
    uint64_t word = 0;
    for (int t = 0; t < rounds; t++) {
        int at = t % block;
        if (at == 0) bits = 0;
        if (stretch == PAIR) {
            word = at % 32 ? word >> 2 : next_word(stream);
            for (int i = 0; i < living; i++) game->row[i] = i < 2 ? (int)(word >> i & 1) : 1;
        } else {
            for (int i = 0; i < living; i++, word >>= 1, bits--) {
                if (bits == 0) word = next_word(stream), bits = 64;
                game->row[i] = (int)(word & 1) ^ (stretch == MIRROR);
            }
            word >>= bits % 4, bits -= bits % 4;
        }
        if (stretch == MIRROR) game->row[winner] = 0;
        play_round(game);
    }
}

static int least(const double *values, int count) {
    int at = 0;
    for (int i = 1; i < count; i++) at = values[i] < values[at] ? i : at;
    return at;
}

// Adds up the day, and hands over from the `count` experts at `first`.
static void night(Game *game, int first, int count) {
    double left = 0, staying = 0, inherited = INFINITY;
    for (int i = 0; i < game->living; i++) game->best[i] += game->today[i], game->today[i] = 0;
    for (int i = first; i < first + count; i++) {
        left += game->weights[i];
        inherited = fmin(inherited, game->best[i]);
    }
    game->living -= count;
    double *columns[] = {game->weights, game->shares, game->best};
    for (int c = 0; c < 3; c++)
        memmove(columns[c] + first, columns[c] + first + count, (size_t)(game->living - first) * sizeof(double));
    for (int i = 0; i < game->living; i++) staying += game->shares[i];
    for (int i = 0; i < game->living; i++) {
        game->weights[i] += left / staying * game->shares[i];
        game->best[i] = fmin(game->best[i], inherited);
    }
}

static double regret(Game game, const char *name, int rounds, int nights, Stream stream) {
    int known = strcmp(name, "known-order") == 0;
    double share = 1;
    for (int i = game.living - 1; i >= 0; i--) {
        int after = 2 * nights - 1 - i;
        if (known && after >= 0 && after % 2 == 0) share *= after ? 3 : game.living - 2 * nights;
        game.weights[i] = game.shares[i] = share;
        game.best[i] = game.today[i] = 0;
    }
    if (known) {
        for (int day = 0; day < nights; day++) {
            play(&game, &stream, rounds / nights, PAIR, 0);
            night(&game, 0, 2);
        }
    } else if (strcmp(name, "unknown-order") == 0) {
        for (int day = 0, half = rounds / (nights + 1) / 2; day <= nights; day++) {
            Stream replay = stream;
            play(&game, &stream, half, TOSS, 0);
            int winner = least(game.today, game.living);
            play(&game, &replay, half, MIRROR, winner);
            night(&game, winner, day < nights);
        }
    } else {
        // These four words seed the schedule of deaths, of which this game has none.
        for (int skipped = 0; skipped < 4; skipped++) next_word(&stream);
        play(&game, &stream, rounds, TOSS, 0);
        night(&game, 0, 0);
    }
    return game.paid - game.best[least(game.best, game.living)];
}

int main(int argc, char **argv) {
    require(argc == 8, "usage: monte_carlo GAME FACTORS EXPERTS ROUNDS NIGHTS RATE TRIALS");
    int experts = atoi(argv[3]), rounds = atoi(argv[4]), nights = atoi(argv[5]), trials = atoi(argv[7]);
    size_t size = (size_t)experts;
    Game game = {experts, strcmp(argv[2], "table") == 0, atof(argv[6]), 0,
                 doubles(size), doubles(size), doubles(size), doubles(size), doubles(size)};
    Stream root = seeded(0);
    uint64_t scrambled = next_word(&root);
    double start = now(), total = 0;
    for (int trial = 0; trial < trials; trial++)
        total += regret(game, argv[1], rounds, nights, seeded(scrambled ^ (uint64_t)trial));
    printf("%.9f %.17g\n", now() - start, total / trials);
}
