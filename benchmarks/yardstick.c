/* The speed yardstick: four-player Classic Canasta, `greedy` in every seat, one thread.
 *
 * Rules and strategy are fixed at compile time and nothing is validated or recorded per game,
 * so this is roughly what one core can do. docs/reference/strategies.md defines `greedy`.
 *
 *     cc -O3 -march=native -o yardstick yardstick.c && ./yardstick [GAMES [SEED]]
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* A set of cards is one word with a 4-bit count per kind. Kinds 0..10 are the ranks 4..A. */
typedef uint64_t Cards;
enum { ACE = 10, BLACK3, TWO, JOKER, RED3, DECK = 108, TARGET = 5000 };
static const int POINTS[] = {5, 5, 5, 5, 10, 10, 10, 10, 10, 10, 20, 5, 20, 50};

#define ONE(kind) ((Cards)1 << 4 * (kind))
#define COUNT(cards, kind) ((int)((cards) >> 4 * (kind) & 15))
#define RANKS 0x11111111111ULL

/* A rank set has the low bit of each member's field set. */
static inline Cards at_least(Cards c, int n) {
    Cards eights = c >> 3 & RANKS;
    return (((c & 7 * RANKS) + (8 - n) * RANKS) >> 3 & RANKS) | eights;
}
static inline int lowest(Cards set) { return __builtin_ctzll(set) / 4; }
static inline int highest(Cards set) { return (63 - __builtin_clzll(set)) / 4; }
static inline int size(Cards c) {
    const Cards low = 0x0f0f0f0f0f0f0f0fULL;
    return ((c & low) + (c >> 4 & low)) * 0x0101010101010101ULL >> 56;
}
static inline int points(Cards c) {
    return 5 * size(c & (0xffff | 15 * ONE(BLACK3))) + 10 * size(c & 0xffffff0000ULL) +
           20 * (COUNT(c, ACE) + COUNT(c, TWO)) + 50 * COUNT(c, JOKER);
}
static inline int wilds_in(Cards hand) { return COUNT(hand, TWO) + COUNT(hand, JOKER); }

/* A hand, the cards that its side has melded, and how many wilds each rank's meld holds. */
typedef struct { Cards hand, table, wilds; } Seat;
typedef struct { long games, deals, turns, takes, outs, concealed, canastas, pure, score; } Tally;

static inline Cards canastas(Seat s) { return at_least(s.table + s.wilds, 7); }
static inline void lay(Seat *s, Cards cards) { s->hand -= cards, s->table += cards; }
static inline int lay_wild(Seat *s, int rank) {
    int wild = COUNT(s->hand, JOKER) ? JOKER : TWO;
    lay(s, ONE(wild)), s->wilds += ONE(rank);
    return POINTS[wild];
}

/* Lay every set of three or more, then wilds until `minimum` is reached. */
static inline int open_with(Seat *s, int minimum) {
    Cards sets = s->hand & 15 * at_least(s->hand, 3);
    int total = points(sets);
    lay(s, sets);
    for (Cards pairs; total < minimum && wilds_in(s->hand) && (pairs = at_least(s->hand, 2));) {
        int rank = highest(pairs);
        lay(s, 2 * ONE(rank));
        total += 2 * POINTS[rank] + lay_wild(s, rank);
    }
    for (Cards room; total < minimum && wilds_in(s->hand) &&
                     (room = at_least(s->table, 1) & ~at_least(s->wilds, 3));)
        total += lay_wild(s, highest(room));
    return total >= minimum;
}

/* Lay all naturals, finish canastas with wilds, and go out if at most one card would remain. */
static inline Seat build(Seat s) {
    Seat before = s;
    lay(&s, s.hand & 15 * (at_least(s.hand, 3) | at_least(s.table, 1)));
    if (wilds_in(s.hand))
        for (Cards near = at_least(s.table, 4) & ~canastas(s); near;) {
            int rank = highest(near), missing = 7 - COUNT(s.table + s.wilds, rank);
            near -= ONE(rank);
            if (missing <= wilds_in(s.hand))
                while (missing--) lay_wild(&s, rank);
        }
    if (!canastas(s)) return size(s.hand) < 2 ? before : s;

    Seat out = s;
    if (COUNT(out.hand, BLACK3) >= 3) lay(&out, out.hand & 15 * ONE(BLACK3));
    if (size(out.hand) - wilds_in(out.hand) > 1) return s;
    for (Cards room; size(out.hand) > 1 && wilds_in(out.hand) &&
                     (room = at_least(out.table, 1) & ~at_least(out.wilds, 3));) {
        Cards spare = room & ~(canastas(out) & ~at_least(out.wilds, 1));
        lay_wild(&out, highest(spare ? spare : room));
    }
    return size(out.hand) <= 1 ? out : s;
}

/* Meld the top card and pick up the rest; 0 where `greedy` does not take this pile. */
static inline int take(Seat *seat, Cards pile, int top, int frozen, int minimum) {
    if (top > ACE || (size(seat->hand) == 1 && size(pile) == 1)) return 0;
    Seat s = *seat;
    int held = COUNT(s.hand, top);
    s.hand += ONE(top);
    if (!s.table) {
        if (held < 2 || !open_with(&s, minimum)) return 0;
    } else if (!frozen && COUNT(s.table, top)) {
        lay(&s, ONE(top));
    } else if (held >= 2) {
        lay(&s, 3 * ONE(top));
    } else if (!frozen && held && wilds_in(s.hand)) {
        lay(&s, 2 * ONE(top)), lay_wild(&s, top);
    } else {
        return 0;
    }
    s.hand += (pile - ONE(top)) & ~(15 * ONE(RED3));
    if (size(s.hand) < 2 && !canastas(s)) return 0;
    *seat = s;
    return 1;
}

static inline int discard(Cards hand) {
    if (COUNT(hand, BLACK3)) return BLACK3;
    Cards held = at_least(hand, 1), singles = held & ~at_least(hand, 2);
    if (held) return lowest(singles ? singles : held);
    return COUNT(hand, TWO) ? TWO : JOKER;
}

static uint64_t rng;
static uint8_t deck[DECK];

/* One Fisher-Yates step per card drawn, so cards never reached are never shuffled. */
static inline int draw(int *stock) {
    uint64_t z = rng += 0x9e3779b97f4a7c15ULL;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9ULL, z = (z ^ z >> 27) * 0x94d049bb133111ebULL;
    int at = (__uint128_t)(z ^ z >> 31) * (*stock)-- >> 64, card = deck[at];
    deck[at] = deck[*stock], deck[*stock] = card;
    return card;
}

static void play_deal(int first, int score[2], Tally *tally) {
    Cards hands[4] = {0}, tables[2] = {0}, wilds[2] = {0}, pile = 0;
    int stock = DECK, threes[2] = {0}, gain[2] = {0}, minimum[2], melded = 0, frozen = 0, top;
    for (int side = 0; side < 2; side++)
        minimum[side] = score[side] < 0 ? 15 : score[side] < 1500 ? 50 : score[side] < 3000 ? 90 : 120;
    for (int p = 0; p < 4; p++)
        for (int i = 0; i < 11; i++) hands[p] += ONE(draw(&stock));
    for (; pile += ONE(top = draw(&stock)), top >= TWO;) frozen = 1;
    for (int p = 0; p < 4; p++)
        for (; COUNT(hands[p], RED3); threes[p & 1]++) hands[p] += ONE(draw(&stock)) - ONE(RED3);

    for (int p = first;; p = (p + 1) & 3) {
        int side = p & 1;
        Seat start = {hands[p], tables[side], wilds[side]}, s = start;
        if (take(&s, pile, top, frozen, minimum[side])) {
            threes[side] += COUNT(pile, RED3), pile = frozen = 0, tally->takes++;
        } else {
            int card = RED3;
            while (stock && (card = draw(&stock)) == RED3) threes[side]++;
            if (card == RED3) break;
            s.hand += ONE(card);
        }
        tally->turns++;
        Seat opened = s;
        if (!s.table && open_with(&opened, minimum[side]) && (size(opened.hand) >= 2 || canastas(opened)))
            s = opened;
        if (s.table) s = build(s);

        Cards laid = s.table + s.wilds - start.table - start.wilds;
        if (s.hand) {
            top = discard(s.hand);
            s.hand -= ONE(top), pile += ONE(top), frozen |= top >= TWO;
        }
        hands[p] = s.hand, tables[side] = s.table, wilds[side] = s.wilds;
        if (!s.hand) {
            int concealed = !(melded >> p & 1) && at_least(laid, 7) &&
                            !(at_least(laid, 1) & at_least(start.table, 1));
            gain[side] = concealed ? 200 : 100, tally->outs++, tally->concealed += concealed;
            break;
        }
        melded |= (laid != 0) << p;
    }

    for (int side = 0; side < 2; side++) {
        Cards made = canastas((Seat){0, tables[side], wilds[side]});
        int all = __builtin_popcountll(made), pure = __builtin_popcountll(made & ~at_least(wilds[side], 1));
        int bonus = threes[side] == 4 ? 800 : 100 * threes[side];
        gain[side] += points(tables[side]) + 300 * all + 200 * pure + (tables[side] ? bonus : -bonus) -
                      points(hands[side] + hands[side + 2]);
        score[side] += gain[side];
        tally->score += gain[side], tally->canastas += all, tally->pure += pure;
    }
    tally->deals++;
}

int main(int argc, char **argv) {
    long games = argc > 1 ? atol(argv[1]) : 1000000;
    rng = argc > 2 ? strtoull(argv[2], NULL, 10) : 1;
    if (games < 1) return fprintf(stderr, "usage: yardstick [GAMES [SEED]]\n"), 2;
    static const int COPIES[] = {8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 4, 8, 4, 4};
    for (int kind = 0, n = 0; kind <= RED3; n += COPIES[kind++]) memset(deck + n, kind, COPIES[kind]);

    Tally t = {0};
    clock_t began = clock();
    for (; t.games < games; t.games++) {
        int score[2] = {0}, first = t.games & 3;
        do play_deal(first++ & 3, score, &t);
        while ((score[0] < TARGET && score[1] < TARGET) || score[0] == score[1]);
    }
    double seconds = (double)(clock() - began) / CLOCKS_PER_SEC, deals = t.deals;
    printf("{\"games_per_second\": %.0f, \"deals_per_second\": %.0f, \"turns_per_second\": %.0f,\n"
           " \"deals_per_game\": %.4f, \"turns_per_deal\": %.4f, \"pile_takes_per_deal\": %.4f,\n"
           " \"go_out_rate\": %.5f, \"concealed_rate\": %.5f, \"canastas_per_deal\": %.4f,\n"
           " \"natural_canastas_per_deal\": %.4f, \"points_per_side_per_deal\": %.2f}\n",
           games / seconds, deals / seconds, t.turns / seconds, deals / games, t.turns / deals,
           t.takes / deals, t.outs / deals, t.concealed / deals, t.canastas / deals, t.pure / deals,
           t.score / deals / 2);
}
