# Invented rows for the sample files. The columns depend on each other, so that models have something to find.

day_names <- c("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")

whole_between <- function(x, low, high) as.integer(pmin(pmax(round(x), low), high))

draw_factor <- function(n, levels, weights) {
  structure(sample.int(length(levels), n, replace = TRUE, prob = weights), levels = levels, class = "factor")
}

# Delays build up during the day, are worst on Fridays and have a long right tail.
sample_airline <- function(n = 600000) {
  day <- draw_factor(n, day_names, c(16, 13, 13, 14, 14, 14, 16))
  # Levels come in order of appearance, so an import of the text finds them in the week's order.
  day[seq_along(day_names)] <- day_names
  departures_by_hour <- c(3, 2, 1, 1, 1, 8, 60, 70, 72, 62, 58, 60, 62, 62, 56, 58, 60, 68, 60, 54, 40, 28, 14, 6)
  hour <- sample.int(24, n, replace = TRUE, prob = departures_by_hour) - 1
  departure <- round(hour + 5 * (sample.int(12, n, replace = TRUE) - 1) / 60, 6)
  congestion <- c(0, 0, -0.1, -0.2, 0.2, 0, -0.1)[day] + 0.05 * (departure - 13)
  hold_up <- stats::rlnorm(n, 2.4 + congestion, 1.05)
  delay <- whole_between(stats::rnorm(n, -9, 10) + hold_up, -86, 1490)
  delay[stats::runif(n) < 0.029] <- NA
  data.frame(ArrDelay = delay, CRSDepTime = departure, DayOfWeek = day)
}

# The mean cost of `number` claims in each cell; a cell without claims has no cost.
sample_claims <- function() {
  cells <- expand.grid(
    car.age = c("0-3", "4-7", "8-9", "10+"),
    type = c("A", "B", "C", "D"),
    age = c("17-20", "21-24", "25-29", "30-34", "35-39", "40-49", "50-59", "60+")
  )
  n <- nrow(cells)
  drivers <- c(8, 30, 90, 115, 120, 230, 190, 130)[cells$age]
  number <- stats::rpois(n, drivers * c(1.5, 1.1, 0.3, 0.2)[cells$car.age] * c(0.7, 1.5, 1.2, 0.4)[cells$type])
  usual_cost <- c(300, 295, 280, 270, 220, 240, 240, 235)[cells$age] *
    c(1, 0.92, 0.7, 0.5)[cells$car.age] * c(1, 1, 1.15, 1.5)[cells$type]
  shape <- 3 + number
  cost <- replace(round(stats::rgamma(n, shape, shape / usual_cost)), number == 0, NA)
  data.frame(RowNum = seq_len(n), cells[c("age", "car.age", "type")], cost = cost, number = as.double(number))
}

# Defaults are rare, follow card debt above all, and jump in 2008.
sample_mortgages <- function(year, n = 10000) {
  score <- whole_between(stats::rnorm(n, 700, 50), 450, 925)
  house_age <- whole_between(stats::rnorm(n, 20, 7.6), 0, 40)
  employed <- whole_between(stats::rpois(n, 5), 0, 15)
  debt <- whole_between(stats::rnorm(n, 5000, 2000), 0, 15000)
  climate <- c(0, 0.3, -0.2, -0.3, -0.8, -0.5, -0.4, 0, 2.8, 3.4)[year - 1999]
  log_odds <- -9.8 + climate - 0.007 * (score - 700) + 0.03 * (house_age - 20) - 0.27 * (employed - 5) +
    0.0013 * (debt - 5000)
  data.frame(
    creditScore = score, houseAge = house_age, yearsEmploy = employed, ccDebt = debt, year = year,
    default = stats::rbinom(n, 1, stats::plogis(log_odds))
  )
}

# Wages peak in middle age and vary with sex, state and the weeks worked.
sample_workers <- function(n) {
  ages <- 20:65
  age <- sample(ages, n, replace = TRUE, prob = stats::dnorm(ages, 39, 14))
  sex <- draw_factor(n, c("Male", "Female"), c(54, 46))
  state <- sort(draw_factor(n, c("Connecticut", "Indiana", "Washington"), c(22, 40, 38)))
  part_year <- stats::runif(n) < c(0.2, 0.3)[sex] + 0.0004 * (age - 45)^2
  weeks <- replace(rep(52L, n), part_year, sample(21:51, sum(part_year), replace = TRUE, prob = (21:51)^2))
  log_wage <- 10.65 - 0.0013 * (age - 47)^2 + c(0, -0.42)[sex] + c(0.15, -0.1, 0)[state] + log(weeks / 52)
  wage <- round(stats::rlnorm(n, log_wage, 0.65), -2) * (stats::runif(n) > 0.05)
  data.frame(
    age = age, incwage = whole_between(wage, 0, 354000),
    perwt = whole_between(stats::rgamma(n, shape = 5, scale = 4), 2, 168), sex = sex, wkswork1 = weeks, state = state
  )
}

# A random walk that is tied to a rising trend at both ends, on weekdays other than a few holidays.
sample_stock_index <- function(n = 20636) {
  days <- seq(as.Date("1928-10-01"), as.Date("2010-12-02"), by = "day")
  days <- days[as.POSIXlt(days)$wday %in% 1:5]
  days <- days[c(1, 1 + sort(sample.int(length(days) - 2, n - 2)), length(days))]
  calendar <- as.POSIXlt(days)
  elapsed <- as.integer(days - as.Date("1928-01-01"))

  along <- seq(0, 1, length.out = n)
  walk <- cumsum(0.006 * stats::rt(n, df = 4))
  close <- 240 * exp(3.85 * along^2 + walk - along * walk[n])
  open <- c(240, close[-n]) * exp(stats::rnorm(n, sd = 0.002))
  swing <- function() exp(abs(stats::rnorm(n, sd = 0.006)))
  data.frame(
    Date = format(days), Open = round(open, 2), High = round(pmax(open, close) * swing(), 2),
    Low = round(pmin(open, close) / swing(), 2), Close = round(close, 2),
    Volume = round(stats::rlnorm(n, 13.7 + 8.5 * along^2, 0.35), -4), Adj.Close = round(close, 2),
    Year = calendar$year + 1900L, Month = calendar$mon + 1L, DayOfMonth = calendar$mday,
    DayOfWeek = factor(day_names[calendar$wday], day_names[1:5]), DaysSince1928 = elapsed,
    YearFrac = 1928 + elapsed / 365.25
  )
}

# Four more cells, of types of car that sample_claims() lacks.
sample_extra_claims <- function() {
  data.frame(
    RowNum = 129:132, age = "50-59", car.age = c("0-3", "4-7", "8-9", "10+"), type = c("E", "F", "G", "E"),
    cost = round(stats::runif(4, 100, 400)), number = 1 + stats::rpois(4, 10)
  )
}

# A hundred children, with a row for each of the 44 combinations that `reps` of them share.
sample_fourth_graders <- function(n = 44) {
  cells <- expand.grid(
    male = c("Male", "Female"), eyecolor = c("Blue", "Brown", "Green", "Hazel"), height = 44:51
  )[c("height", "eyecolor", "male")]
  weights <- stats::dnorm(cells$height, 47.3, 1.8) * c(3, 4, 2, 1)[cells$eyecolor]
  chosen <- sort(sample.int(nrow(cells), n, prob = weights))
  cbind(cells[chosen, ], reps = 1L + c(stats::rmultinom(1, 100 - n, weights[chosen])))
}

# The defect is likelier after surgery on more vertebrae, and on higher ones.
sample_kyphosis <- function(n = 81) {
  age <- sample.int(206, n, replace = TRUE)
  number <- whole_between(2 + stats::rpois(n, 2), 2, 10)
  start <- sample.int(18, n, replace = TRUE, prob = c(rep(1, 10), rep(3, 6), 1, 1))
  is_present <- stats::runif(n) < stats::plogis(-2 + 0.01 * age + 0.4 * number - 0.2 * start)
  data.frame(
    Kyphosis = factor(is_present, c(FALSE, TRUE), c("absent", "present")), Age = age, Number = number, Start = start
  )
}

sample_survey <- function(n = 25) {
  degrees <- c("Completely", "Mostly", "Somewhat")
  answers <- c(paste(degrees, "Satisfied"), "Neither Satisfied Nor Dissatisfied", paste(rev(degrees), "Dissatisfied"))
  list2DF(sapply(paste0("Q", 1:4), function(question) draw_factor(n, answers, 7:1), simplify = FALSE))
}

# Fraud follows the balance and the number of transactions.
sample_card_holders <- function(n = 10000) {
  credit <- whole_between(stats::rexp(n, 1 / 9), 1, 75)
  balance <- whole_between(stats::rexp(n, 1 / (2000 + 230 * credit)), 0, 40000)
  transactions <- whole_between(stats::rexp(n, 1 / 29), 0, 100)
  abroad <- whole_between(stats::rexp(n, 1 / 4), 0, 60)
  log_odds <- -7.5 + 0.0004 * balance + 0.045 * transactions + 0.03 * abroad
  data.frame(
    custID = seq_len(n), gender = 1 + stats::rbinom(n, 1, 0.38), state = sample.int(51, n, replace = TRUE),
    cardholder = 1 + stats::rbinom(n, 1, 0.03), balance = balance, numTrans = transactions, numIntlTrans = abroad,
    creditLine = credit, fraudRisk = stats::rbinom(n, 1, stats::plogis(log_odds))
  )
}
