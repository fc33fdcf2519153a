"""The JSON that bracket sites give."""
