package stub.sun.nio.ch;

import demitasse.Moved;

@Moved
final class UnixDispatcher_ extends FileDispatcherImpl_ {}
