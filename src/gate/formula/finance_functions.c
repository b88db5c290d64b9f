/* Loans and discounted cash flows. Money that is paid out is negative. */
#include "gate/formula/functions.h"

/* The terms of a loan or a savings plan with equal payments. */
typedef struct {
    double rate, periods, payment, present, future;
    bool pays_in_advance;
} annuity;

static double growth_of(const annuity *loan)
{
    return pow(1 + loan->rate, loan->periods);
}

/* What a payment of 1 in each period comes to at the end. */
static double worth_of_payments(const annuity *loan)
{
    if (loan->rate == 0)
        return loan->periods;
    return (1 + loan->rate * loan->pays_in_advance) * (growth_of(loan) - 1) / loan->rate;
}

static double future_of(const annuity *loan)
{
    return -(loan->present * growth_of(loan) + loan->payment * worth_of_payments(loan));
}

static double payment_of(const annuity *loan)
{
    return -(loan->present * growth_of(loan) + loan->future) / worth_of_payments(loan);
}

enum { PRESENT, FUTURE, PAYMENT };

/* PV, FV and PMT. Each takes the rate, the periods, and the two amounts that it does not
 * compute. */
static operand solve_annuity(const function_call *call)
{
    double third = call_number(call, 2);
    double fourth = call_number(call, 3);
    annuity loan = {call_number(call, 0),     call_number(call, 1), third, fourth, fourth,
                    call_number(call, 4) != 0};
    if (call->spec->variant == FUTURE)
        return operand_of_number(future_of(&loan));
    if (call->spec->variant == PRESENT)
        return operand_of_number(-(fourth + third * worth_of_payments(&loan)) / growth_of(&loan));
    loan.present = third;
    return operand_of_number(payment_of(&loan));
}

static operand count_periods(const function_call *call)
{
    double rate = call_number(call, 0);
    double payment = call_number(call, 1) * (1 + rate * (call_number(call, 4) != 0));
    double present = call_number(call, 2);
    double future = call_number(call, 3);
    if (rate == 0)
        return operand_of_number(-(present + future) / payment);
    return operand_of_number(log((payment - future * rate) / (payment + present * rate)) /
                             log(1 + rate));
}

/* IPMT, the interest in one period's payment, or with the variant PPMT, the rest of that
 * payment. */
static operand part_of_payment(const function_call *call)
{
    double period = call_number(call, 1);
    annuity loan = {call_number(call, 0), call_number(call, 2), 0,
                    call_number(call, 3), call_number(call, 4), call_number(call, 5) != 0};
    if (period < 1 || period > loan.periods)
        return ERROR_NUMBER;
    loan.payment = payment_of(&loan);
    loan.periods = period - 1;
    double interest = future_of(&loan) * loan.rate;
    if (loan.pays_in_advance)
        interest = period == 1 ? 0 : interest / (1 + loan.rate);
    return operand_of_number(call->spec->variant ? loan.payment - interest : interest);
}

static operand straight_line(const function_call *call)
{
    double life = call_number(call, 2);
    return life == 0 ? ERROR_DIVISION
                     : operand_of_number((call_number(call, 0) - call_number(call, 1)) / life);
}

typedef struct {
    number_list amounts;
    const double *days; /* of each amount, or NULL if they are one period apart */
} cash_flow;

static double present_value(const cash_flow *flow, double rate)
{
    double sum = 0;
    for (size_t i = 0; i < flow->amounts.count; i++)
        sum += flow->amounts.each[i] /
               pow(1 + rate,
                   flow->days ? (floor(flow->days[i]) - floor(flow->days[0])) / 365 : (double)i);
    return sum;
}

static operand net_present_value(const function_call *call)
{
    double rate = call_number(call, 0);
    cash_flow flow = {.amounts = call_gather_numbers(call, 1, call->count)};
    if (operand_is_error(flow.amounts.error) || rate == -1)
        return rate == -1 ? ERROR_DIVISION : flow.amounts.error;
    return operand_of_number(present_value(&flow, rate) / (1 + rate));
}

/* Reads the amounts at `first` and, if `is_dated`, their days after them. Returns an error or a
 * blank. */
static operand read_flow(const function_call *call, size_t first, bool is_dated, cash_flow *flow)
{
    *flow = (cash_flow){.amounts = call_gather_numbers(call, first, first + 1)};
    if (!is_dated || operand_is_error(flow->amounts.error))
        return flow->amounts.error;
    number_list days = call_gather_numbers(call, first + 1, first + 2);
    extent size = items_extent(call->run, call->arguments[first]);
    flow->days = days.each;
    bool is_whole =
        days.count == flow->amounts.count && days.count == (uint64_t)size.rows * size.columns;
    return is_whole || operand_is_error(days.error) ? days.error : call_refuse_case(call);
}

static operand dated_present_value(const function_call *call)
{
    cash_flow flow;
    operand error = read_flow(call, 1, true, &flow);
    return operand_is_error(error) ? error
                                   : operand_of_number(present_value(&flow, call_number(call, 0)));
}

/* Finds the rate at which `miss` is zero, by the secant method from a guess. Excel stops its own
 * search early and may find another root, so a stored value that differs is not called wrong. */
static operand find_rate(const function_call *call, double (*miss)(const void *, double),
                         const void *context, size_t steps, double guess)
{
    enum { MOST_ROUNDS = 100, STEPS_PER_POWER = 4 };
    double earlier = guess + 0.01;
    double earlier_miss = miss(context, earlier);
    call->run->now.may_differ = true;
    for (size_t i = 0; i < MOST_ROUNDS && evaluation_spend(call->run, steps * STEPS_PER_POWER);
         i++) {
        double now = miss(context, guess);
        double step = now == 0 ? 0 : now * (guess - earlier) / (now - earlier_miss);
        if (fabs(step) < 1e-13)
            return operand_of_number(guess - step);
        earlier = guess;
        earlier_miss = now;
        guess = guess - step > -1 ? guess - step : (guess - 1) / 2;
    }
    return call_refuse_case(call);
}

static double miss_of_flow(const void *flow, double rate)
{
    return present_value(flow, rate);
}

/* IRR, or with the variant XIRR. */
static operand rate_of_return(const function_call *call)
{
    cash_flow flow;
    size_t guess = 1 + (size_t)call->spec->variant;
    operand error = read_flow(call, 0, call->spec->variant, &flow);
    bool signs[2] = {0};
    for (size_t i = 0; i < flow.amounts.count; i++)
        signs[flow.amounts.each[i] > 0] |= flow.amounts.each[i] != 0;
    if (operand_is_error(error) || !signs[0] || !signs[1])
        return operand_is_error(error) ? error : ERROR_NUMBER;
    return find_rate(call, miss_of_flow, &flow, flow.amounts.count,
                     call_has(call, guess) ? call_number(call, guess) : 0.1);
}

static double miss_of_annuity(const void *context, double rate)
{
    annuity loan = *(const annuity *)context;
    loan.rate = rate;
    return (future_of(&loan) - loan.future) / growth_of(&loan);
}

static operand rate_of_annuity(const function_call *call)
{
    annuity loan = {0,
                    call_number(call, 0),
                    call_number(call, 1),
                    call_number(call, 2),
                    call_number(call, 3),
                    call_number(call, 4) != 0};
    return find_rate(call, miss_of_annuity, &loan, 3,
                     call_has(call, 5) ? call_number(call, 5) : 0.1);
}

const function_spec formula_finance_functions[] = {
    {"PV", "nnnnn", 3, solve_annuity, PRESENT},
    {"FV", "nnnnn", 3, solve_annuity, FUTURE},
    {"PMT", "nnnnn", 3, solve_annuity, PAYMENT},
    {"NPER", "nnnnn", 3, count_periods, 0},
    {"IPMT", "nnnnnn", 4, part_of_payment, 0},
    {"PPMT", "nnnnnn", 4, part_of_payment, 1},
    {"RATE", "nnnnnn", 3, rate_of_annuity, 0},
    {"SLN", "nnn", 3, straight_line, 0},
    {"NPV", "n|r", 2, net_present_value, 0},
    {"XNPV", "kaa", 3, dated_present_value, 0},
    {"IRR", "an", 1, rate_of_return, 0},
    {"XIRR", "aak", 2, rate_of_return, 1},
    {0},
};
