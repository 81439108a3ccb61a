package dev.plimsoll;

/**
 * An INTERVAL. Months, days and time stay apart, since their lengths vary.
 *
 * @param months the years and months
 * @param days the days
 * @param nanos the hours, minutes and seconds
 */
public record Interval(int months, int days, long nanos) {}
