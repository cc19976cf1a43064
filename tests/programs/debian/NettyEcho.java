// Netty probes Unsafe and the selector's internals, then echoes compressed lines through pooled direct buffers.
// classpath: netty-transport.jar netty-buffer.jar netty-common.jar netty-codec.jar netty-resolver.jar jctools-core.jar
// apt: libnetty-java
import io.netty.bootstrap.*;
import io.netty.channel.*;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.*;
import io.netty.handler.codec.LineBasedFrameDecoder;
import io.netty.handler.codec.compression.*;
import io.netty.handler.codec.string.*;
import java.util.concurrent.*;
import java.util.function.BiConsumer;

public class NettyEcho {
    static ChannelHandler lines(BiConsumer<Channel, String> reader) {
        return new ChannelInitializer<Channel>() {
            @Override
            protected void initChannel(Channel channel) {
                channel.pipeline().addLast(new JdkZlibEncoder(), new JdkZlibDecoder(), new LineBasedFrameDecoder(99),
                        new StringDecoder(), new StringEncoder(), new SimpleChannelInboundHandler<String>() {
                            @Override
                            protected void channelRead0(ChannelHandlerContext context, String line) {
                                reader.accept(channel, line);
                            }
                        });
            }
        };
    }

    public static void main(String[] args) throws Exception {
        EventLoopGroup loops = new NioEventLoopGroup(2);
        Channel server = new ServerBootstrap().group(loops).channel(NioServerSocketChannel.class)
                .childHandler(lines((channel, line) -> channel.writeAndFlush(line.toUpperCase() + "\n")))
                .bind("127.0.0.1", 0).sync().channel();
        BlockingQueue<String> replies = new LinkedBlockingQueue<>();
        Channel client = new Bootstrap().group(loops).channel(NioSocketChannel.class)
                .handler(lines((channel, line) -> replies.add(line))).connect(server.localAddress()).sync().channel();
        for (int i = 1; i <= 500; i++) {
            client.writeAndFlush("cup " + i + "\n");
            String reply = replies.take();
            if (i % 100 == 0) {
                System.out.println(reply);
            }
        }
        loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).sync();
    }
}
