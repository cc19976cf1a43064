package stub.sun.nio.ch;

import demitasse.Moved;

@Moved
final class UnixFileDispatcherImpl_ extends FileDispatcherImpl_ {}
